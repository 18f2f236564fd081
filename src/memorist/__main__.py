from memorist.cli import app

app(prog_name="memorist")
