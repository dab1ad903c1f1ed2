# shellcheck shell=bash
# Installs the tools of .ci/run and .ci/lint. Source it from the top of the checkout.
# shellcheck source=scripts/conda.sh
source scripts/conda.sh
tools=$PWD/.env-ci/bin

ensure_environment "$PWD/.env-ci" .ci/environment.yml
# A virtual environment puts Python on PATH without clang's binutils, which the build must not find.
[[ -x .env-ci/venv/bin/pip ]] || "$tools/python" -m venv .env-ci/venv
PATH=$PWD/.env-ci/venv/bin:$PATH
export PIP_DISABLE_PIP_VERSION_CHECK=1
python3 -m pip install --quiet --requirement .ci/requirements.txt
