from concurrent.futures import ThreadPoolExecutor
from multiprocessing import get_context

from matchpaper.pipeline.launch import exit_code


def test_jobs_that_end_while_others_start_keep_their_exit_codes():
    context = get_context("forkserver")
    with ThreadPoolExecutor(8) as threads:
        codes = threads.map(exit_code, [context.Process(target=int) for _ in range(100)])
    assert set(codes) == {0}
