"""Reading HTML in tests."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """The tags, addresses, ids and pieces of text that a browser would find."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.ids, self.texts = [], [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]
        self.ids += [value for name, value in attributes if name == "id"]

    def handle_data(self, text):
        self.texts.append(text)

    @property
    def text(self):
        return " ".join("".join(self.texts).split())
