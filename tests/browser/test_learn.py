from playwright.sync_api import expect

from tests.browser.actions import click


def test_first_visits_are_tapped_on_a_phone_and_the_lessons_lead_to_a_problem(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto("/learn?lesson=3")
    steps, reply = page.locator(".step"), page.locator(".mcfv-reply").last
    expect(page.locator(".end")).to_be_in_viewport(ratio=1)
    for k, said in (2, "a repeat"), (0, "2 to go"), (3, "1 to go"), (1, "one return for each"):
        steps.nth(k).click()
        expect(reply).to_contain_text(said)
    click(page, "A first visit")
    expect(reply).to_contain_text("afresh")
    expect(reply).to_be_in_viewport(ratio=1)

    click(page, "Next: the average")
    expect(page.get_by_role("heading", name="4. The average")).to_be_in_viewport(ratio=1)
    page.get_by_role("textbox", name="Your answer").fill("1.75")
    page.keyboard.press("Enter")
    expect(page.get_by_text("What is V(Cafe)")).to_be_visible()
    expect(page.get_by_role("textbox", name="Your answer")).to_be_focused()
    page.wait_for_function("'mcfv:learn-Desk' in sessionStorage")
    page.reload()
    expect(page.get_by_text("What is V(Cafe)")).to_be_visible()

    click(page, "6")
    expect(page.get_by_role("button", name="Solve a problem")).to_be_in_viewport(ratio=1)
    click(page, "Solve a problem")
    page.wait_for_url("**/practice?*level=3*")
