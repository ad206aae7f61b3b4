from django.urls import path

from console.pages import own_zone, search

urlpatterns = [
    path("search/", search.show, name="search"),
    path("account/zone/", own_zone.choose, name="account-zone"),
]
