"""`loadscope methods`: the registry, and any method's settings."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="METHOD", help="list these methods' settings")
    parser.add_argument("--json", action="store_true", help="print JSON, with every setting")


def run(args: Namespace) -> None:
    from forecasting.methods.registry import METHODS, choose, plug_in_failures
    from forecasting.shell.output import tell

    tell(*plug_in_failures())
    entries = [variant.entry for variant in choose(args.names or list(METHODS))]
    if args.json:
        described = [
            {
                "name": entry.name,
                "family": entry.family,
                "summary": entry.summary,
                "install": entry.method.missing_extra(),
                "settings": [asdict(control) for control in entry.method.controls()],
            }
            for entry in entries
        ]
        print(json.dumps(described, indent=2))
        return
    for entry in entries:
        install = entry.method.missing_extra()
        print(
            f"{entry.name:20}{entry.family:11}{entry.summary}",
            *[f"Needs: {install}"] * bool(install),
        )
        for control in entry.method.controls() if args.names else ():
            print(f"  {control.path}={control.value}  [{control.allowed}]  {control.help}")
