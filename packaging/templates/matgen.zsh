#compdef matgen

if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
    compadd -- @COMMANDS@ --help --version
    return
fi
shift words
((CURRENT--))
case $words[1] in
@ZSH@
esac
