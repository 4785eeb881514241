"""Makes aiokafka 0.14 notice a failed OffsetFetch.

It ignores the reply's top-level error, takes the empty reply for "no offset" and resets the
position. A coordinator that has just moved would so rewind a whole group.
"""

from typing import Any

from aiokafka import errors
from aiokafka.consumer.group_coordinator import GroupCoordinator
from aiokafka.protocol.commit import OffsetFetchRequest

_COORDINATOR_MOVED = (errors.NotCoordinatorForGroupError, errors.GroupCoordinatorNotAvailableError)
_send_unchecked = GroupCoordinator._send_req


def raise_top_level_error(request: Any, response: Any) -> None:
    if isinstance(request, OffsetFetchRequest) and getattr(response, "error_code", None):
        raise errors.for_code(response.error_code)()


async def _send_checked(coordinator: Any, request: Any) -> Any:
    response = await _send_unchecked(coordinator, request)
    try:
        raise_top_level_error(request, response)
    except _COORDINATOR_MOVED:
        coordinator.coordinator_dead()
        raise
    return response


def install() -> None:
    """Applies to every consumer in the process, Faust's included."""
    GroupCoordinator._send_req = _send_checked
