"""Markdown and code as HTML that needs no script: formulas become MathML, and code is coloured."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

VERDICTS = {"**✓": "right", "**✗": "wrong"}
"""How the reply to a quiz option begins, and the class that colours it."""


class Heading(NamedTuple):
    anchor: str
    html: Markup


def coloured(code: str) -> Markup:
    """Python, with a class on each token."""
    return Markup(highlight(code, get_lexer_by_name("ipython3"), HtmlFormatter(nowrap=True)))


def _mathml(latex: str, how: dict[str, Any]) -> str:
    mathml = convert(latex, display="block" if how["display_mode"] else "inline")
    # Browsers leave no room round a function's name, such as log, unless a style asks for it.
    return re.sub(r"<mi(?=>[a-z]{2,}<)", '<mi class="named"', mathml)


def _fence(code: str, language: str, _: str) -> str:
    # The parser adds its own tags to the result, and Markup would escape them.
    return str(coloured(code)) if language == "python" else ""


class Prose:
    """Renders the Markdown of one page, and notes its `sections` on the way.

    `notebooks` names the lessons that have a page, so that links to them can lead there.
    """

    def __init__(self, notebooks: Collection[str]) -> None:
        self.notebooks = notebooks
        self.sections: list[Heading] = []
        self._parser = (
            MarkdownIt("commonmark", {"highlight": _fence})
            .enable(["table", "strikethrough"])
            .use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_mathml)
            # Jupyter's form of anchor, so that one link serves a notebook and its page.
            .use(anchors_plugin, max_level=3, slug_func=lambda title: "-".join(title.split()))
        )

    def __call__(self, markdown: str) -> Markup:
        tokens = self._parser.parse(markdown)
        for i, token in enumerate(tokens):
            self._relink(token.children or [])
            if token.type == "heading_open" and token.tag == "h2":
                self.sections.append(Heading(str(token.attrs["id"]), self._html([tokens[i + 1]])))
            elif token.content[:3] in VERDICTS and tokens[i - 2].type == "blockquote_open":
                tokens[i - 2].attrSet("class", VERDICTS[token.content[:3]])
        return self._html(tokens)

    def _html(self, tokens: list[Token]) -> Markup:
        return Markup(self._parser.renderer.render(tokens, self._parser.options, {}))

    def _relink(self, tokens: list[Token]) -> None:
        """Point links at pages. A link to a file that is not on the site is left as its text."""
        for token in tokens:
            if token.type == "link_open":
                url = urlsplit(str(token.attrs["href"]))
                if url.netloc or url.scheme or not url.path:
                    continue
                if url.path in self.notebooks:
                    page = f"{PurePosixPath(url.path).stem}.html"
                    token.attrSet("href", url._replace(path=page).geturl())
                else:
                    token.attrs.clear()
