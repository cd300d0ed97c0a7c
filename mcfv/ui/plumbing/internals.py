"""Uses of Streamlit's internals, which is why pyproject.toml holds it to one release."""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_back_or_forward() -> bool:
    """Whether the browser's Back or Forward began this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)
