#compdef splitpoint
_gnu_generic
