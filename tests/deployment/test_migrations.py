import subprocess
import sys

from tests.deployment.cluster import connect
from tests.harness import Command, environment

COMPARE = """
from alembic import command
from migrations import alembic_config
from service.database import writing

with writing() as session:
    command.check(alembic_config(session.connection(), compare=True))
"""


def migrate(folder, url):
    with Command(folder, "migrate", database_url=url) as command:
        return command.process.wait(), command.output.read_text()


def test_migrations_arrive_at_the_declared_schema(tmp_path, database_url):
    assert migrate(tmp_path, database_url) == (0, "")
    subprocess.run([sys.executable, "-c", COMPARE], env=environment(database_url=database_url), check=True)


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    url = f"sqlite:///{tmp_path}/prunery.db"
    with connect(url).begin() as connection:
        connection.exec_driver_sql("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    status, output = migrate(tmp_path, url)
    assert status == 1
    assert "newer version" in output


def test_an_unusable_database_is_named_without_a_traceback(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    status, output = migrate(tmp_path, "sqlite:///notes.txt")
    assert (status, output) == (
        1,
        "Cannot use the database in PRUNERY_DATABASE_URL: file is not a database\n",
    )
