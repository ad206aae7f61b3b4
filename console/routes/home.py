from django.urls import path

from console.pages import own_zone, search, today

urlpatterns = [
    path("", today.show, name="home"),
    path("troubles/acknowledge/", today.acknowledge_failures, name="failures-acknowledge"),
    path("troubles/<int:pk>/acknowledge/", today.acknowledge, name="trouble-acknowledge"),
    path("troubles/<int:pk>/unacknowledge/", today.unacknowledge, name="trouble-unacknowledge"),
    path("search/", search.show, name="search"),
    path("account/zone/", own_zone.choose, name="account-zone"),
]
