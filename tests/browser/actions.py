LINES = ".mark-line path"


def summary(page):
    return page.get_by_test_id("stMain").get_by_test_id("stCode")


def box(page, label):
    return page.get_by_role("spinbutton", name=label)  # unlike labels, roles skip hidden copies


def enter(page, label, text):
    box(page, label).fill(text)
    page.keyboard.press("Enter")


def click(page, text):
    page.get_by_text(text, exact=True).filter(visible=True).first.click()


def choose_file(page, file):
    """Wait for the uploader that is shown. The hidden one is replaced, with what it was given."""
    page.locator(".st-key-uploader input[type=file]").set_input_files(file)
