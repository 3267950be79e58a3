# name: Tomas

Three weeks of salt fish! Did Ysolde send you?
+ [She never believed that you had drowned.]
    No, she would not. She would want to see it in the ledger first.
+ [Can you walk?]
    Out of here? I can run.
- Their sloop will take us home, and now there is a lamp to steer by.
-> END
