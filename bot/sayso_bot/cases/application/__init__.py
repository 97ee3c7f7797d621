"""What an application that runs its own graph asks of Sayso.

It holds a thread for a turn (`turns`), reports what the thread asks (`reporting`), and claims the
answers and says what came of them (`claims`). Each request is one transaction, which locks the
thread's hold and then its case.
"""
