# shellcheck shell=bash
# Completion of poolcheck for bash. The program says what fits.

_poolcheck() {
  local line=${COMP_LINE:0:COMP_POINT} piece words=() kind word
  # bash also splits at ':' and '='. Join the pieces that had no blank between them.
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ ${#words[@]} -gt 0 && $line != [[:blank:]]* ]] || words+=("")
    line=${line#"${line%%[![:blank:]]*}"}
    words[-1]+=${line:0:${#piece}}
    line=${line:${#piece}}
  done
  # An opening quote is no part of the word, and bash replaces only $2.
  words[-1]=${words[-1]//[\"\']/}
  local kept=${words[-1]%"$2"}

  COMPREPLY=()
  {
    IFS=$'\t' read -r kind _
    while IFS=$'\t' read -r word _; do COMPREPLY+=("${word#"$kept"}"); done
  } < <("${words[0]/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)
  case $kind in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    *) [[ ${#COMPREPLY[@]} -ne 1 || ${COMPREPLY[0]} != *: ]] || compopt -o nospace ;;
  esac
}

complete -F _poolcheck poolcheck
