# shellcheck shell=bash
# Bash completion for sprof42. Commands, options, rules and releases come from the program itself.

_sprof42_rules() {
    "$1" rules | awk '{ print $1; print $2 }' | sort -u
}

_sprof42_features() {
    "$1" help diff | sed -n 's/^Features: //p' | tr -d ,
}

# Prints the words that may follow option $3 of subcommand $2, or fails if it has no such list.
_sprof42_values() {
    case $2:$3 in
    diff:--ignore) _sprof42_features "$1" ;;
    *:--drop) echo targets && _sprof42_features "$1" ;;
    *:--ignore | *:--only | *:--error | *:--rule) _sprof42_rules "$1" ;;
    *:--to | *:--feed) echo text raw102 raw103 ext103 ext104 gcov{1..3} ;;
    *:--format | *:--formats) echo text raw101 raw102 raw103 raw104 compact ext103 ext104 gcov704 gcov{1..3} ;;
    *:--for) "$1" check --for llvm-0 2>&1 | sed 's/.*releases are //; s/,//g' ;;
    check:--report) echo text json junit github ;;
    *:--report) echo text json junit github tsv html ;;
    *:--addresses) echo virtual code load file ;;
    *:--export) echo lit ;;
    *:--type) echo block indirect direct ;;
    *:--level) echo bytes meaning old-reads-new new-reads-old ;;
    *) return 1 ;;
    esac
}

_sprof42() {
    local program=${1/#\~/$HOME} command=${COMP_WORDS[1]} word=$2 previous=$3 choices='' listed=''
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        choices=$("$program" --help | sed -n 's/^  \([a-z-]\{2,\}\)  .*/\1/p')
    elif choices=$(_sprof42_values "$program" "$command" "$previous"); then
        [[ $word == *,* ]] && listed=${word%,*},
    elif [[ $word == -* ]]; then
        choices="--help $("$program" help "$command" 2>/dev/null | sed -n 's/^ \{2\}\(-., \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')"
    elif [[ $command == probe ]]; then
        choices='decode encode'
    elif [[ $command == rules ]]; then
        choices=$(_sprof42_rules "$program")
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${word#"$listed"}")
}

complete -o default -F _sprof42 sprof42
