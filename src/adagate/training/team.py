"""Training in several processes, started by torchrun. Each takes its share of every batch."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
import torch.distributed as dist
from torch import nn

from adagate.errors import AdagateError
from adagate.text.corpus import Ints

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone writes files and speaks to the user."""
        return self.rank == 0

    def share(self, rows: Ints) -> Ints:
        """Never empty, since every process must take every step."""
        return rows[self.rank % len(rows) :: self.size]

    def sharing_gradients(self, network: nn.Module) -> nn.Module:
        if self.size == 1:
            return network
        return nn.parallel.DistributedDataParallel(network, forward_sync_buffers=False)

    def leaders(self, value: T) -> T:
        """The leader's `value`, in every process."""
        values = [value]
        if self.size > 1:
            dist.broadcast_object_list(values)
        return values[0]

    def check_agreement(self, fingerprint: str) -> None:
        if self.leaders(fingerprint) != fingerprint:
            raise AdagateError(
                f"Process {self.rank} has other data, vectors or settings than process 0. "
                "Give every machine the same files and the same command."
            )


ALONE = Team()


@contextmanager
def launched_team() -> Iterator[Team]:
    """The processes that torchrun started, if it did."""
    if not (dist.is_available() and dist.is_torchelastic_launched()):
        yield ALONE
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    dist.init_process_group("gloo")  # NCCL cannot sum the tables' sparse gradients
    try:
        yield Team(dist.get_rank(), dist.get_world_size())
    except RuntimeError as error:
        if "gloo" not in str(error):
            raise
        raise AdagateError(
            "Another training process has stopped. Look at its output, then repeat the command with --resume."
        ) from error
    finally:
        dist.destroy_process_group()
