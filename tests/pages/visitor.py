"""A signed-in person, who opens pages, fills in forms and presses buttons."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages.html import Page


class Visitor:
    def __init__(self, client):
        self.client = client

    def open(self, url):
        response = self.client.get(url, follow=True)
        assert response.status_code == 200
        return Page(response)

    def submit(self, url, typed=None):
        """Sends the form as it is drawn, with `typed` over it, and returns the response."""
        return self.client.post(url, dict(self.open(url).form_data(typed).lists()))

    def save(self, url, typed=None):
        """The page that saving leads to."""
        response = self.submit(url, typed)
        assert response.status_code == 302, Page(response).text
        return self.open(response.url)

    def refused(self, url, typed):
        response = self.submit(url, typed)
        assert response.status_code == 422
        return Page(response)

    def preview(self, url, typed=None, show="preview"):
        return Page(self.submit(url, {**(typed or {}), "_show": show}))

    def press(self, url, **data):
        """The toast or the question that a button brings up."""
        response = self.client.post(url, data, headers={"HX-Request": "true"})
        assert response.status_code == 200
        return Page(response).text

    def confirm(self, url, **data):
        return self.press(url, confirmed="yes", **data)

    def queries(self, url):
        with CaptureQueriesContext(connection) as captured:
            self.open(url)
        return [query["sql"] for query in captured]
