"""Work the site's exercises, as a reader does."""

FIRST = "notebooks/01_softmax_definition.html"
BODY = "def odds(scores, a, b, temperature):\n    "
RIGHT = BODY + "return np.exp((scores[a] - scores[b]) / temperature)"


def expect(*arguments):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect(*arguments)


def write(page, name, code):
    editor = page.locator(f"#exercise-{name} .cm-content")
    editor.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def text_of(page, name):
    return "\n".join(page.locator(f"#exercise-{name} .cm-line").all_text_contents())


def verdict(page, name, code=None):
    if code:
        write(page, name, code)
    page.click(f"#exercise-{name} [name=check]")
    return page.inner_text(f"#exercise-{name} .verdict div", timeout=60_000)


def state_of(page, name):
    return page.locator(f"#exercise-{name} [data-state-of]")
