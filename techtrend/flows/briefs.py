"""The briefs and their index, on the port of Prefect's UI and behind its password."""

import hmac
from base64 import b64encode

from jinja2 import Environment, PackageLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from techtrend.core.errors import TechtrendError
from techtrend.core.home import Home
from techtrend.tasks.brief.index import brief_file, briefs_by_field

BRIEFS = "/briefs"
_HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "Referrer-Policy": "no-referrer"}


def brief_routes(home: Home, password: str) -> list[Route]:
    """The password comes as it does to Prefect's API, in the Authorization header.

    A browser does not send that when it follows a link, so it gets a page that asks again with the password that
    Prefect's UI keeps. A cookie would be simpler, but browsers hand cookies to every port of a host.
    """
    pages = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    expected = b"Basic " + b64encode(password.encode())

    def page(template: str, status: int, **values: object) -> Response:
        return HTMLResponse(pages.get_template(template).render(values), status, _HEADERS)

    def answer(request: Request) -> Response:
        if not hmac.compare_digest(request.headers.get("Authorization", "").encode(), expected):
            return page("login.html", 401)
        name = request.path_params["name"]
        if path := brief_file(home, name):
            return HTMLResponse(path.read_bytes(), headers=_HEADERS)
        try:
            fields = briefs_by_field(home)
        except TechtrendError as error:
            return page("briefs.html", 503, fields={}, problem=error)
        if name:
            return page("briefs.html", 404, fields=fields, problem="There is no such brief.")
        return page("briefs.html", 200, fields=fields)

    return [Route(BRIEFS, lambda _: RedirectResponse(f"{BRIEFS}/")), Route(f"{BRIEFS}/{{name:path}}", answer)]
