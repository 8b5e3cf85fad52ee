"""`loadscope cluster`: a Spark master and workers on loopback, until interrupted."""

import signal
from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, default=2, metavar="N", help="default: 2")
    parser.add_argument("--port", type=int, default=7077, help="the master's; default: 7077")


def run(args: Namespace) -> None:
    from forecasting.api.servers import cluster

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` stops the workers
    with cluster(args.workers, args.port) as spark:
        print(f"Ready. Pass --backend {spark.url}; Ctrl-C stops the cluster.", flush=True)
        spark.master.wait()
