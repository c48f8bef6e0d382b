"""Every setting, read once from the `PRUNERY_*` environment variables."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MIB = 2**20

Seconds = Annotated[float, Field(gt=0, le=2_000_000)]
CommaSeparated = Annotated[
    list[str],
    NoDecode,
    BeforeValidator(lambda text: [item.strip() for item in text.split(",") if item.strip()]),
    Field(default=""),
]


def _check_database_url(url: str) -> str:
    if not re.match(r"sqlite:///(?!:memory:).|postgres(ql)?(\+psycopg)?://", url):
        raise ValueError("it must look like sqlite:///FILE or postgresql://USER:PASSWORD@HOST/DATABASE")
    return url


class Settings(BaseSettings):
    """docs/operations.md says what each one means."""

    model_config = SettingsConfigDict(env_prefix="PRUNERY_", env_ignore_empty=True, hide_input_in_errors=True)

    database_url: Annotated[str, AfterValidator(_check_database_url)] = "sqlite:///prunery.db"
    api_keys: CommaSeparated
    read_keys: CommaSeparated
    cors_origins: CommaSeparated
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"

    jobs_per_worker: PositiveInt = 2
    worker_timeout: Seconds = 15
    job_timeout: Seconds = 6 * 3600
    orphan_timeout: Seconds = 3600
    model_cache_bytes: PositiveInt = 512 * MIB

    max_queued_jobs: PositiveInt = 1000
    max_upload_bytes: PositiveInt = 2048 * MIB
    max_json_bytes: PositiveInt = 128 * MIB
    max_options_bytes: PositiveInt = 4 * MIB
    max_json_depth: PositiveInt = 32
    max_predict_rows: PositiveInt = 100_000
    max_columns: PositiveInt = 20_000
    max_classes: PositiveInt = 1000
    max_levels: PositiveInt = 100_000


settings = Settings()
