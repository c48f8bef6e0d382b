from sqlalchemy.orm import Mapped, mapped_column

from service.database import Base


class WorkerRow(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    seen: Mapped[float]  # its last heartbeat, by the database's clock
