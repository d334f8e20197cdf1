# bash-completion reads the options from the program's --help.
complete -F _longopt splitpoint
