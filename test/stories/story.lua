-- How a story is told. Each is a scenario that says what its trace must hold:
--
--   story("A stronger cell takes over", KINDS, function(kind)
--     setting { B = steps(-100, 1, -75), handover = { kind = kind } }
--     expect("SELECT report_ms, target FROM handovers", "1160|2")
--   end)
--
-- With a list, it is played once for each item. test/stories/stories.c runs the file again for
-- each telling, which it chooses by the global `telling`.
-- luacheck: globals story story_told expect holds explains KINDS WAIT_MS
-- luacheck: read globals telling

KINDS = { "basic", "rachless", "conditional", "daps", "ltm" }

-- From the command to execution: a candidate waits for the next tick, and LTM for its switch.
WAIT_MS = { basic = 0, rachless = 0, conditional = 10, daps = 0, ltm = 10 + 4 }

local told = 0
story_told = false

local function say(...)
  print((table.concat({ ... }, "\t"):gsub("\n%s*", " ")))
end

function story(title, list, tell)
  for i, item in ipairs(tell and list or { true }) do
    told = told + 1
    if told == telling then
      story_told = true
      say("story", ("%s (%d)"):format(title, i))
      local play = tell or list
      play(item)
    end
  end
end

-- The rows of a query, with "|" between values, "; " between rows and nothing for NULL. Further
-- arguments fill in the rows, as for string.format.
function expect(query, rows, ...)
  say("rows", query, tostring(rows):format(...))
end

-- A query whose one value must be true.
function holds(query, ...)
  expect(query:format(...), 1)
end

-- Words that `hosim explain` must have for the first UE at that time.
function explains(at_s, words)
  say("explain", at_s, words)
end
