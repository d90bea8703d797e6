"""Plans past a guard, and never takes "unseen" from a server that has forgotten the guard.

Usage: sneak.py [HOST:PORT], with the output of make-stubs on PYTHONPATH.
"""

import sys
import uuid
from typing import Any, Callable

import grpc
from skulk.v1 import environment_pb2, observer_pb2, path_pb2
from skulk.v1.geometry_pb2 import Box, Point
from skulk.v1.service_pb2_grpc import SkulkStub

TIMEOUT_SECONDS = 30


class Match:
    """An empty yard on the server, and the game's own record of who guards it."""

    def __init__(self, stub: SkulkStub, guards: list[observer_pb2.Observer]) -> None:
        self._stub = stub
        self._guards = guards
        self._id = f"yard-{uuid.uuid4()}"
        self._epoch = self.create(guards)

    def create(self, guards: list[observer_pb2.Observer]) -> int:
        """Returns the new epoch."""
        yard = environment_pb2.Environment(id=self._id, bounds=Box(max=Point(x=20, y=20)))
        reply: environment_pb2.CreateEnvironmentResponse = self._call(
            self._stub.CreateEnvironment,
            environment_pb2.CreateEnvironmentRequest(environment=yard, observers=guards))
        return reply.summary.revision.epoch

    def delete(self) -> None:
        self._call(self._stub.DeleteEnvironment,
                   environment_pb2.DeleteEnvironmentRequest(environment_id=self._id))

    def plan(self, query: path_pb2.PathQuery) -> path_pb2.Path:
        """The epoch rule: send it with each request, and if it is refused, set the guards again."""
        try:
            return self._plan_in_epoch(query)
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.FAILED_PRECONDITION:
                raise
        print("the epoch is over: setting the guards again")
        self._restore_guards()
        return self._plan_in_epoch(query)

    def _plan_in_epoch(self, query: path_pb2.PathQuery) -> path_pb2.Path:
        reply: path_pb2.PlanPathResponse = self._call(
            self._stub.PlanPath,
            path_pb2.PlanPathRequest(environment_id=self._id, epoch=self._epoch, query=query))
        return reply.path

    def _restore_guards(self) -> None:
        # No epoch is sent, so any will do. `clear` makes `set` the whole list, which also ends
        # the `observers_in_doubt` of a server that crashed.
        changes = observer_pb2.ObserverChanges(clear=True, set=self._guards)
        reply: observer_pb2.UpdateObserversResponse = self._call(
            self._stub.UpdateObservers,
            observer_pb2.UpdateObserversRequest(environment_id=self._id, changes=changes))
        self._epoch = reply.revision.epoch

    def _call(self, method: Callable[..., Any], request: object) -> Any:
        # A cluster routes each call by this header. The call outlasts a failed try to connect.
        return method(request, metadata=[("skulk-environment", self._id)], timeout=TIMEOUT_SECONDS,
                      wait_for_ready=True)


def describe(path: path_pb2.Path) -> str:
    status = path_pb2.PathStatus.Name(path.status)
    return f"{status}: length {path.length:.0f}, exposure {path.exposure:.0f}"


def main(address: str) -> None:
    guard = observer_pb2.Observer(id="guard", position=Point(x=10, y=10), range=5)
    query = path_pb2.PathQuery(start=Point(x=1, y=10), goal=Point(x=19, y=10), radius=0.4)
    # gRPC would send even a connection to loopback through the environment's http_proxy.
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        match = Match(SkulkStub(channel), [guard])
        print(describe(match.plan(query)))

        # The environment begins a new life without its guard, as it may in a crash. There, the
        # straight way of length 18 would look unseen.
        match.delete()
        match.create(guards=[])
        print(describe(match.plan(query)))
        match.delete()


if __name__ == "__main__":
    try:
        main(sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50515")
    except grpc.RpcError as failure:
        sys.exit(f"{failure.code().name}: {failure.details()}")
