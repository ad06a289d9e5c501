"""What a stuck learner types leads to the section that helps."""

import re

import pytest

from scripts.browser import browser_page

pytestmark = pytest.mark.slow
# The query, and a pattern that the address of the first result must fit.
QUERIES = {
    "top-p": "08_.*#sampling",
    "learning rate": "04_.*#follow-it-downhill|06_.*#minibatch",
    "KL divergence": "03_.*#entropy-cross-entropy-and-kl",
    "loss is nan": "troubleshooting",
    "overflow in exp": "02_.*#(where-it-breaks|log-sum-exp)",
    "subtract the max": "02_.*#subtract-the-maximum",
    "keepdims": "02_.*#one-maximum-for-each-row",
    "what is a logit": "01_.*#two-classes",
    "temperature": "0[17]_.*#temperature",
    "log sum exp": "02_.*#log-sum-exp",
    "softmax derivative jacobian": "04_.*#the-jacobian",
    "gradient_check": "api.*#softmax_utils.gradient_check",
    "hinge loss": "05_.*#the-hinge-loss",
    "overfitting": "06_.*#watch-it-learn",
    "L2 regularization": "03_.*#the-batch-and-the-penalty",
    "confusion matrix": "06_.*#what-the-model-learned",
    "label smoothing": "07_.*#label-smoothing",
    "perplexity": "10_.*#.*perplexity",
    "class weights": "09_.*#.*weigh",
    "backpropagation": "07_.*#.*backprop",
    "causal mask": "08_.*#.*mask",
    "jacobain": "04_.*#the-jacobian",
}


def test_each_query_lands_on_its_section_with_clean_snippets(site):
    missed = {}
    with browser_page() as page:
        for query, wanted in QUERIES.items():
            page.goto(f"{site}search.html?q={query}")
            first = page.locator("ul.search a").first.get_attribute("href")
            if not re.search(wanted, first):
                missed[query] = first
            assert not re.search(r"\\|Contents|\$", page.inner_text("ul.search"))
        assert not missed
        page.goto(f"{site}search.html?q=<qqqq>zzzz")
        page.get_by_text('Nothing was found for "<qqqq>zzzz"').wait_for()


def test_the_search_box_of_any_page_leads_there(site):
    with browser_page() as page:
        page.goto(f"{site}docs/using.html")
        page.keyboard.press("ControlOrMeta+k")
        page.keyboard.type("simplex\n")
        page.locator("ul.search a").first.click()
        assert page.url.endswith("#three-classes-the-simplex")
