from django.urls import path

from console.pages import accounts, own_account, password_reset

urlpatterns = [
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-in/code/", accounts.code, name="sign-in-code"),
    path("sign-in/sso/", accounts.to_provider, name="sign-in-sso"),
    path("sign-in/sso/return/", accounts.from_provider, name="sign-in-sso-return"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("password/", password_reset.forgotten, name="password-forgotten"),
    path(
        "password/<slug:uidb64>/<slug:token>/",
        password_reset.Reset.as_view(),
        name="password-reset",
    ),
    path("account/", own_account.show, name="account"),
    path("account/password/", own_account.password, name="account-password"),
    path("account/second-factor/", own_account.add_factor, name="account-factor"),
    path("account/second-factor/codes/", own_account.renew_codes, name="account-factor-codes"),
    path("account/second-factor/off/", own_account.remove_factor, name="account-factor-remove"),
]
