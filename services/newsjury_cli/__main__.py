from newsjury_cli.main import main

main()
