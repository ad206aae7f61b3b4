"""A form in the dialog, which a button's post opens."""

from tests.pages.html import Page


class Dialog:
    def __init__(self, visitor, url):
        self.client, self.url = visitor.client, url
        self.page = self._post({})

    def _post(self, data):
        response = self.client.post(self.url, data, headers={"HX-Request": "true"})
        assert response.status_code == 200
        self.redirect = response.get("HX-Redirect")
        return Page(response)

    def _send(self, typed):
        return self._post(dict(self.page.form_data({"_answer": "yes", **typed}).lists()))

    def choose(self, **typed):
        """Changes menus, which draws the fields afresh."""
        self.page = self._send(typed | {"_edit": "show"})
        return self.page

    def preview(self, typed=None):
        return self._send({**(typed or {}), "_show": "preview"})

    def answer(self, typed=None):
        return self._send(typed or {})
