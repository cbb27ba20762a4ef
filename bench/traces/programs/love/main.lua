-- A small game's frame: a tiled ground, turning sprites, shapes and text on a canvas, then a glow.
local sprite, ground, canvas, glow

function love.load()
    love.window.setMode(1280, 720, {vsync = 0})
    local pixels = love.image.newImageData(64, 64)
    pixels:mapPixel(function(x, y)
        local distance = math.sqrt((x - 31.5) ^ 2 + (y - 31.5) ^ 2)
        return x / 64, y / 64, (x + y) % 16 / 16, math.min(math.max(31 - distance, 0), 1)
    end)
    sprite = love.graphics.newImage(pixels, {mipmaps = true})
    pixels:mapPixel(function(x, y) return 0.1, 0.2 + x * y % 7 / 40, 0.1, 1 end)
    ground = love.graphics.newSpriteBatch(love.graphics.newImage(pixels))
    for tile = 0, 21 * 12 - 1 do
        ground:add(tile % 21 * 64, math.floor(tile / 21) * 64)
    end
    canvas = love.graphics.newCanvas()
    glow = love.graphics.newShader([[
        vec4 effect(vec4 color, Image image, vec2 at, vec2 screen) {
            vec3 sum = vec3(0.0);
            for (int i = -2; i <= 2; i++)
                sum += Texel(image, at + vec2(float(i) * 0.003, 0.0)).rgb;
            float vignette = smoothstep(0.9, 0.3, length(at - 0.5));
            return vec4((Texel(image, at).rgb + sum * sum * 0.02) * vignette, 1.0);
        }]])
end

function love.draw()
    local time = love.timer.getTime()
    love.graphics.setCanvas(canvas)
    love.graphics.clear()
    love.graphics.draw(ground, -time * 30 % 64 - 64, 0)
    for i = 1, 1500 do
        love.graphics.draw(sprite, i * 97 % 1280, i * 61 % 720, time + i, 0.3 + i % 5 / 8, nil, 32, 32)
    end
    for i = 1, 60 do
        love.graphics.circle(i % 2 == 0 and "fill" or "line", i * 211 % 1280, i * 83 % 720, 20)
        love.graphics.print("Score " .. i * 125, i * 157 % 1200, i * 47 % 700)
    end
    love.graphics.setCanvas()
    love.graphics.setShader(glow)
    love.graphics.draw(canvas)
    love.graphics.setShader()
end
