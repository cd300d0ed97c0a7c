"""A visitor that speaks Streamlit's WebSocket protocol, as a browser does."""

import asyncio
import time

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, address, query="source=upload&gamma=0.9", page=""):
        self.address, self.query, self.page = address, query, page
        self.widgets, self.elements = {}, {}

    async def __aenter__(self):
        url = f"ws://{self.address}/_stcore/stream"
        self.socket = await connect(
            url, max_size=None, proxy=None, ping_interval=None, open_timeout=60
        )
        self.first_run = await self.rerun()
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def rerun(self, *events):
        """Run the page and return how long that took. `elements` gets the first of each kind."""
        request = BackMsg(rerun_script={"query_string": self.query, "page_name": self.page})
        request.rerun_script.widget_states.widgets.extend([*self.widgets.values(), *events])
        self.elements, start = {}, time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("script_finished"):
            if message.new_session.initialize.session_id:
                self.session = message.new_session.initialize.session_id
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            if kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                self.elements.setdefault(kind, element)
                self.elements.setdefault(getattr(element, "label", None), element)
        assert "exception" not in self.elements
        return time.perf_counter() - start

    async def upload(self, data):
        request = {"request_id": "1", "file_names": ["log.csv"], "session_id": self.session}
        await self.socket.send(BackMsg(file_urls_request=request).SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, data)
        state = self.widgets["files"] = WidgetState(id=self.elements["file_uploader"].id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name="log.csv", size=len(data), file_id=urls.file_id, file_urls=urls
        )
        return await self.rerun()

    async def set_gamma(self, gamma):
        slider = self.elements["slider"].id
        self.widgets["gamma"] = WidgetState(id=slider, double_array_value={"data": [gamma]})
        return await self.rerun()

    async def click(self, label):
        return await self.rerun(WidgetState(id=self.elements[label].id, trigger_value=True))

    async def _receive(self):
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))

    def _put(self, path, data):
        with requests.Session() as http:
            http.trust_env = False
            http.get(f"http://{self.address}/_stcore/health")
            token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
            files = {"file": ("log.csv", data)}
            http.put(f"http://{self.address}{path}", files=files, headers=token).raise_for_status()
