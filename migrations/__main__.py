"""`python -m migrations NUMBER MESSAGE` writes what the declared tables add to the migrations so far."""

import sys

from alembic import command

from migrations import alembic_config, migrate
from service.database import writing

migrate()
with writing() as session:
    config = alembic_config(session.connection(), compare=True)
    command.revision(config, sys.argv[2], autogenerate=True, rev_id=sys.argv[1])
