"""Where training runs, and in what precision."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import numpy as np
import torch

from adagate.config import Settings
from adagate.errors import AdagateError
from adagate.runtime.graphs import available_cores

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu"
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0][:200]
        raise AdagateError(f"Cannot train on the device {name!r} ({reason}). Use --device cpu.") from error


def mixed_precision(device: torch.device, *, is_transformer: bool) -> AbstractContextManager[None]:
    """Matrix products in bfloat16 where the hardware has it. Weights, losses and the export stay float32.

    On CUDA only a transformer's products are large enough to repay the casts.
    """
    if device.type == "cuda":
        enabled = is_transformer and torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        enabled = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def seed_step(device: torch.device, *place: int) -> None:
    """Dropout then depends on where a run is, and not on how it got there, so it resumes exactly."""
    generator = torch.default_generator if device.type == "cpu" else torch.get_device_module(device)
    generator.manual_seed(int(np.random.SeedSequence(place).generate_state(1)[0]))


@contextmanager
def seeded_torch(settings: Settings) -> Iterator[None]:
    """Set torch's seed and threads, and give the caller's back afterwards."""
    threads = torch.get_num_threads()
    torch.set_num_threads(settings.threads or min(threads, available_cores()))
    try:
        with torch.random.fork_rng(devices=[]), torch.enable_grad(), _reusing_memory():
            torch.manual_seed(settings.seed)
            yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _reusing_memory() -> Iterator[None]:
    """glibc returns each step's tensors to the system, and faulting them back takes a third of the time."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, 2**30)
    try:
        yield
    finally:  # the values that glibc settles on by itself
        libc.mallopt(_M_MMAP_MAX, 2**16)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**26)
        libc.malloc_trim(0)
