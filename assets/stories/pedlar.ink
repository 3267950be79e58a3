# name: Pedlar

{fact("met_pedlar"): Back again? I knew that you had an eye for a bargain.|Bread, salve and no questions. I buy, too.}
~ set_fact("met_pedlar", true)
-> topics

=== topics ===
+ {item("compass") > 0} [What would you give for this compass?]
    Brass, and it still points north. Thirty crowns, and I never saw you.
    + + [It is yours.]
        ~ give("compass", -1)
        ~ give("coin", 30)
        ~ set_fact("broke_promise", fact("promised"))
        A pleasure. Spend it here, why not?
    + + [It is not mine to sell.]
        They never are. The offer stands.
    - - -> topics
* [What do you know of the smugglers?]
    Nothing at all. I only notice that brandy has been cheap since the island's lamp went out.
    -> topics
+ [Show me your wares.]
    You have {item("coin")} crowns to spend. # event: open_shop
    -> END
+ [Goodbye.]
    Mind your purse.
    -> END
