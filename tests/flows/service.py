"""A real `techtrend serve`, and Prefect's client for it."""

import os
import sys

import psutil
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter

from techtrend.tasks.runtime.locks import serving_url
from tests.flows.watching import eventually


class Service:
    def __init__(self, home, port=0, **environment):
        self.home, self.log = home, home.root.with_name("serve.log")
        command = [sys.executable, "-m", "techtrend", "serve", "--home", home.root, "--port", str(port)]
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                command, env=os.environ | environment, stdout=log, stderr=log, cwd=self.log.parent
            )
        try:
            self.api_url = eventually(lambda: self._running() and serving_url(home))
            self.password = home.secret("PREFECT_API_AUTH_STRING")
            self.client = SyncPrefectClient(self.api_url, auth_string=self.password).__enter__()
            eventually(lambda: self._running() and len(self.deployments()) == 3)
        except BaseException:
            if self.process.poll() is None:
                self.process.kill()
            raise

    def deployments(self):
        return {deployment.name: deployment for deployment in self.client.read_deployments()}

    def runs(self, **conditions):
        return self.client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(conditions))

    def trigger(self, deployment, name=None, **parameters):
        deployment_id = self.deployments()[deployment].id
        return self.client.create_flow_run_from_deployment(deployment_id, name=name, parameters=parameters)

    def state(self, run):
        return self.client.read_flow_run(run.id).state

    def finished(self, run, seconds=240):
        """Its last state, once its process has ended too."""
        eventually(lambda: self._running() and self.state(run).is_final(), seconds)
        eventually(lambda: not self.process_of(run))
        return self.state(run)

    def process_of(self, run):
        for child in self.process.children():
            try:
                if child.environ().get("PREFECT__FLOW_RUN_ID") == str(run.id):
                    return child
            except psutil.Error:  # It has just ended.
                pass
        return None

    def stop(self):
        self.client.__exit__(None, None, None)
        if self.process.poll() is None:
            self.process.terminate()
        return self.process.wait()

    def _running(self):
        assert self.process.poll() is None, self.log.read_text()
        return True
