from playwright.sync_api import expect


def test_a_case_is_played_to_its_debrief(lab, page):
    lab.run(page, lab.write("clinic", "import diagkit as dk", "dk.clinic(2)"))
    desk = page.locator(".dk-clinic")
    caption = desk.locator(".dk-caption")
    for button, outcome in [
        ("λ curve (1)", "Error against λ"),
        ("bias", "Your diagnosis is bias"),
        ("smaller λ (3)", "After smaller λ"),
        ("open the test set", "Debrief: 100 out of 100"),
        ("next case", "Your last scores: 100"),
    ]:
        desk.get_by_role("button", name=button, exact=True).press("Enter")
        expect(caption).to_contain_text(outcome)
        assert outcome in desk.locator(".dk-picture").get_attribute("alt")
    expect(desk).to_contain_text("Case 3, level 1")
    assert page.outside == []
    lab.stop_kernels(page)


def test_a_double_click_is_one_move_and_the_game_outlives_a_reload(lab, page):
    lab.run(page, lab.write("reload", "import diagkit as dk", "dk.clinic(24)"))
    desk = page.locator(".dk-clinic")
    for button, outcome in [
        ("bias", "Your diagnosis is bias"),
        ("polynomial features (3)", "After polynomial features"),
        ("more features (4)", "After more features"),
        ("undo", "Undid more features"),
    ]:
        desk.get_by_role("button", name=button, exact=True).dblclick()
        expect(desk).to_contain_text(outcome)

    lab.command(page, "docmanager:save")
    lab.open(page, "reload")
    expect(page.get_by_text("Run this cell to play")).to_be_visible()
    lab.command(page, "notebook:run-all-cells")
    expect(desk).to_contain_text("You have 7 coins")
    desk.get_by_role("button", name="open the test set").dblclick()
    expect(desk).to_contain_text("You chose polynomial features. You paid for and undid more")
    desk.get_by_role("button", name="next case").dblclick()
    expect(desk).to_contain_text("Your last scores")
    desk.get_by_role("button", name="audit").click()
    expect(desk).to_contain_text("Audit of")
    expect(desk).to_contain_text("Case 25, level 1")
    lab.stop_kernels(page)
