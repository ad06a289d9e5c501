"""Sphinx settings. Build with scripts/build_site.py."""

from typing import Any

from website.runtime import MATHJAX_SETTINGS

project = html_title = "Softmax and cross-entropy"
author = "the softmax-tutorial developers"
copyright = "2027, under the MIT licence"

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["README.md", "downloads", ".cache"]
myst_enable_extensions = ["dollarmath", "colon_fence"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the build has run the lessons already
nb_ipywidgets_js: dict[str, dict[str, str]] = {}
default_role = "code"
autodoc_typehints = "none"
autodoc_member_order = "bysource"

mathjax_path = "mathjax/tex-svg.js"
mathjax4_config = MATHJAX_SETTINGS
html_theme = "sphinx_book_theme"
html_theme_options: dict[str, Any] = {
    "use_download_button": False,
    "home_page_in_toc": True,
    "navbar_persistent": [],
}
html_copy_source = False
html_favicon = "_static/favicon.svg"
templates_path = ["_templates"]
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_js_files = [("js/page.js", {"type": "module"})]


def link_the_repository(app: Any, config: Any) -> None:
    if config.repository:
        config.html_theme_options["extra_footer"] = (
            f'<p><a href="{config.repository}">The course\'s repository</a></p>'
        )


def setup(app: Any) -> None:
    app.add_config_value("repository", "", "html")
    app.connect("config-inited", link_the_repository)
