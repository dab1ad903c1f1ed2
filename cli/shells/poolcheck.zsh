#compdef poolcheck
# Completion of poolcheck for zsh. The program says what fits.

_poolcheck() {
  local line word before program=${(Q)words[1]}
  local -a lines whole unfinished
  lines=("${(@f)$("${program/#\~\//$HOME/}" __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
  before=${lines[1]#*$'\t'}
  case $lines[1] in
    files*) compset -p $#before; _files ;;
    folders*) compset -p $#before; _files -/ ;;
    *)
      for line in "${(@)lines[2,-1]}"; do
        word=${line%%$'\t'*}
        line=${word//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}
        if [[ $word == *: ]]; then unfinished+=("$line"); else whole+=("$line"); fi
      done
      _describe poolcheck whole -- unfinished -S ''
      ;;
  esac
}

# It is either loaded from fpath by the first completion, or sourced.
if [[ $funcstack[1] == _poolcheck ]]; then _poolcheck "$@"; else compdef _poolcheck poolcheck; fi
