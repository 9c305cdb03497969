from overwinter.cli.app import main

main()
