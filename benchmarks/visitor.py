"""A visitor that speaks Streamlit's WebSocket protocol, as a browser does."""

import asyncio
import json
import re
import time

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, address, query="source=upload&gamma=0.9", page=""):
        self.address, self.query, self.page = address, query, page
        self.widgets, self.page_hash = {}, ""
        self.elements = {}
        """The first element of each kind and of each label, and each component by its name."""
        self.fragments = {}
        """For each widget's id, the fragment that it reruns."""

    async def arrive(self):
        url = f"ws://{self.address}/_stcore/stream"
        self.socket = await connect(
            url, max_size=None, proxy=None, ping_interval=None, open_timeout=60
        )
        self.first_run = await self.rerun()
        return self

    __aenter__ = arrive

    async def __aexit__(self, *_):
        await self.socket.close()

    async def rerun(self, *events, fragment=""):
        """Run the page, or a fragment of it, and return how long that took."""
        where = {"page_script_hash": self.page_hash, "page_name": self.page}
        request = BackMsg(
            rerun_script={"query_string": self.query, "fragment_id": fragment, **where}
        )
        request.rerun_script.widget_states.widgets.extend([*self.widgets.values(), *events])
        drawn, start = {}, time.perf_counter()
        await self.socket.send(request.SerializeToString())
        is_cut_short = False
        while not _is_last(message := await self._receive()) or is_cut_short:
            is_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self._note(message, drawn)
        assert "exception" not in drawn
        self.elements = self.elements | drawn if fragment else drawn
        return time.perf_counter() - start

    def _note(self, message, drawn):
        if message.new_session.initialize.session_id:
            self.session = message.new_session.initialize.session_id
        if message.HasField("navigation"):
            self.page_hash = message.navigation.page_script_hash
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        if kind := message.delta.new_element.WhichOneof("type"):
            element = getattr(message.delta.new_element, kind)
            name = getattr(element, "label", None) or getattr(element, "component_name", None)
            drawn.setdefault(kind, element)
            drawn.setdefault(name, element)
            self.fragments[getattr(element, "id", None)] = message.delta.fragment_id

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

    async def set_gamma(self, gamma, held=False):
        """Let go of the slider at this value or, if it is `held`, pass through it."""
        if "mcfv_slider" in self.elements:
            move = {"value": gamma, "held": held, "id": time.monotonic()}
            slider, value = "mcfv_slider", {"json_value": json.dumps({"move": move})}
        else:  # the plain app has Streamlit's own
            slider, value = "slider", {"double_array_value": {"data": [gamma]}}
        return await self._set(slider, **value)

    async def type(self, text):
        return await self._set("text_area", string_value=text)

    async def click(self, label):
        button = self.elements[label].id
        event = WidgetState(id=button, trigger_value=True)
        return await self.rerun(event, fragment=self.fragments[button])

    @property
    def values(self):
        """Those in the summary line."""
        shown = re.findall(r"V\[(.*?)\]=([^,]+)", self.elements["code"].code_text)
        return {state: float(value) for state, value in shown}

    async def _set(self, name, **value):
        widget = self.elements[name].id
        self.widgets[name] = WidgetState(id=widget, **value)
        return await self.rerun(fragment=self.fragments[widget])

    async def _receive(self):
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))

    def _put(self, path, data):
        with requests.Session() as http:
            http.trust_env = False
            http.get(f"http://{self.address}/_stcore/health")
            token = {"X-Xsrftoken": http.cookies["_streamlit_xsrf"]}
            files = {"file": ("log.csv", data)}
            http.put(f"http://{self.address}{path}", files=files, headers=token).raise_for_status()


def _is_last(message):
    is_status = message.HasField("session_status_changed")
    return is_status and not message.session_status_changed.script_is_running
