from console.api import root

urlpatterns = [*root.patterns()]
