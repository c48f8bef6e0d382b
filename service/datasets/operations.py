from service import blobs
from service.database import reading, writing
from service.datasets.loading import get_dataset, load_cells
from service.datasets.schemas import Dataset, DatasetList, DatasetRows
from service.datasets.tables import DatasetRow
from service.errors import Invalid
from service.jobs.tables import ensure_dataset_unused
from service.pagination import Paging, paginate

MOST_CELLS = 4_000_000


def get(dataset_id: str) -> Dataset:
    with reading() as session:
        return Dataset.model_validate(get_dataset(session, dataset_id))


def search(paging: Paging) -> DatasetList:
    with reading() as session:
        datasets, cursor = paginate(session, DatasetRow, paging)
    return DatasetList(items=list(map(Dataset.model_validate, datasets)), next=cursor)


def rows(dataset_id: str, which: slice) -> DatasetRows:
    with reading() as session:
        dataset = get_dataset(session, dataset_id)
    if len(range(dataset.rows)[which]) > (most := MOST_CELLS // len(dataset.columns)):
        raise Invalid(f"limit: a reply holds at most {MOST_CELLS:,} cells, which is {most:,} of these rows.")
    return DatasetRows(rows=load_cells(dataset, which))


def delete(dataset_id: str) -> None:
    with writing() as session:
        ensure_dataset_unused(session, dataset_id)
        session.delete(get_dataset(session, dataset_id))
        blobs.release(session, dataset_id)
