# Fish completion for matgen.
function __matgen_command_is
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end

complete -c matgen -n __fish_use_subcommand -l help -d 'show the commands'
complete -c matgen -n __fish_use_subcommand -l version -d 'show the version'
@FISH@
