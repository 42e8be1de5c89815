import pytest

pytest.register_assert_rewrite("harness", "real_dbt.warehouse")
