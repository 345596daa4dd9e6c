# Bash completion for matgen.
_matgen() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local kind= words= flags= operands=
    # Bash splits --flag=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case ${COMP_WORDS[1]} in
@BASH@
    esac
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        kind=words words='@COMMANDS@ --help --version'
    elif [[ -z $kind && $current == -* ]]; then
        kind=words words=$flags
    elif [[ -z $kind && -n $operands ]] && ((COMP_CWORD == 2)); then
        kind=words words=$operands
    fi
    COMPREPLY=()
    # An empty reply with these options leaves paths, and their quoting, to Bash.
    case ${kind:-file} in
    file) compopt -o default ;;
    folder) compopt -o dirnames ;;
    words)
        local last=${current##*,}
        COMPREPLY=($(compgen -P "${current%"$last"}" -W "$words" -- "$last"))
        ;;
    esac
}
complete -F _matgen matgen
