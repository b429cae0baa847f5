from techtrend.cli.app import main

main()
