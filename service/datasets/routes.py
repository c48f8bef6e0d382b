from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from service.datasets import operations, uploading
from service.datasets.schemas import Dataset, DatasetList, DatasetRows, UploadQuery
from service.endpoints import IdempotencyKey, takes_files
from service.pagination import PagingQuery
from service.reading.receiving import FILE_BODY, in_turn, receive

router = APIRouter(prefix="/v1/datasets", tags=["datasets"])


@router.post("", status_code=201, openapi_extra=FILE_BODY)
@takes_files
async def create_dataset(
    request: Request, response: Response, query: Annotated[UploadQuery, Query()], key: IdempotencyKey = None
) -> Dataset:
    """Store a table. The reply shows how each column was read."""
    async with receive(request) as upload:
        dataset = await in_turn(uploading.store, upload, query, key)
    response.headers["Location"] = f"{router.prefix}/{dataset.id}"
    return dataset


@router.get("")
def list_datasets(paging: PagingQuery) -> DatasetList:
    """Datasets, newest first."""
    return operations.search(paging)


@router.get("/{id}")
def get_dataset(id: str) -> Dataset:
    return operations.get(id)


@router.get("/{id}/rows")
def get_dataset_rows(
    id: str,
    limit: Annotated[int, Query(ge=0, le=10_000, description="The most rows to give.")] = 100,
    offset: Annotated[int, Query(ge=0, description="How many rows to pass over first.")] = 0,
) -> DatasetRows:
    """Some rows, to check how they were read."""
    return operations.rows(id, slice(offset, offset + limit))


@router.delete("/{id}", status_code=204)
def delete_dataset(id: str) -> None:
    """Refused while an unfinished job needs the dataset. Finished models outlive it."""
    operations.delete(id)
