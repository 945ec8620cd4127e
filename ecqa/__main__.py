"""`python -m ecqa`: the command, from the copy of the library in the current project."""

from ecqa.cli.main import main

main()
