from c45py.cli.main import run

run()
