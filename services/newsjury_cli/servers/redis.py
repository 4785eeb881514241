"""A local Redis. It saves nothing: the cache writer refills it from Kafka."""

from pathlib import Path

from newsjury_cli.servers.process import Child
from newsjury_cli.servers.programs import Say, find_program


def local_redis(folder: Path, port: int, tools_dir: Path, say: Say) -> Child:
    folder.mkdir(parents=True, exist_ok=True)
    program = find_program("redis-server", tools_dir, say)
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", str(folder)]
    log_file = folder / "redis.log"
    return Child("Redis", [program, *options], log_file=log_file, port=port, ping=b"PING\r\n")
